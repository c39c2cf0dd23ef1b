apiVersion: kubarium/v1
kind: Scenario
title: Two volumes in two zones
description: Disks that are made before their pod is placed can end up where no node reaches both.
seed: 4
cluster:
  zones: [a, b, c]
  nodesPerZone: 1
manifests:
  - apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: { name: eager }
    provisioner: disk.example.com
    volumeBindingMode: Immediate
  - apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: { name: patient }
    provisioner: disk.example.com
    volumeBindingMode: WaitForFirstConsumer
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: db }
    spec:
      replicas: 0
      selector: { matchLabels: { app: db } }
      template:
        metadata: { labels: { app: db } }
        spec:
          containers:
            - { name: db, image: 'postgres:17', resources: { requests: { cpu: 250m, memory: 512Mi } } }
          volumes:
            - { name: data, persistentVolumeClaim: { claimName: data } }
            - { name: logs, persistentVolumeClaim: { claimName: logs } }
files:
  eager-claims.yaml: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: { name: data }
    spec:
      storageClassName: eager
      accessModes: [ReadWriteOnce]
      resources: { requests: { storage: 10Gi } }
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: { name: logs }
    spec:
      storageClassName: eager
      accessModes: [ReadWriteOnce]
      resources: { requests: { storage: 1Gi } }
  patient-claims.yaml: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: { name: data }
    spec:
      storageClassName: patient
      accessModes: [ReadWriteOnce]
      resources: { requests: { storage: 10Gi } }
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: { name: logs }
    spec:
      storageClassName: patient
      accessModes: [ReadWriteOnce]
      resources: { requests: { storage: 1Gi } }
steps:
  - title: Disks first
    text: |
      **db** needs two disks, for data and for logs. Their class binds at once, so each is made in a zone of the
      provisioner's choosing, before any pod exists. A disk can be attached only in its own zone.

      See where they went:

      ```sh
      kubectl get pv -o custom-columns='CLAIM:.spec.claimRef.name,ZONE:..values[0]'
      ```
    run:
      - kubectl apply -f eager-claims.yaml
    goals:
      - { label: data is bound, object: pvc/data, path: .status.phase, equals: Bound }
      - { label: logs is bound, object: pvc/logs, path: .status.phase, equals: Bound }

  - title: Then the pod
    text: The two disks are in different zones. We start the pod that mounts both.
    question:
      ask: Where does it run?
      choices: [In the zone of the larger disk, In the zone of the first disk, Nowhere]
      answer: Nowhere
      because: Each volume has a node affinity for its own zone, and no node meets both. Bound volumes never move.
      check:
        - { pods: app=db, pending: 1 }
    run:
      - kubectl scale deployment db --replicas=1
    show: { select: { pods: app=db, pending: true } }

  - title: Let the scheduler choose first
    text: |
      The disks are still empty, so you can start again. Get **db** running on two new ones.
      `kubectl get storageclasses` shows another class.
    goals:
      - { label: db is ready, pods: app=db, ready: 1 }
      - { label: data waited for its pod, object: pvc/data, path: .spec.storageClassName, equals: patient }
      - { label: logs waited for its pod, object: pvc/logs, path: .spec.storageClassName, equals: patient }
    hints:
      - With `WaitForFirstConsumer`, the scheduler picks a node first, and the disks are made in its zone.
      - A claim's class cannot be changed. Run `kubectl delete pvc data logs`, then `kubectl apply -f patient-claims.yaml`.
    solution:
      - kubectl delete pvc data logs
      - kubectl apply -f patient-claims.yaml
    show: { select: deployment/db }
