apiVersion: kubarium/v1
kind: Scenario
title: A pod's way through admission
description: What the API server adds to a pod, what it refuses, and where a refusal hides.
cluster:
  zones: [a, b]
  nodesPerZone: 1
manifests:
  - apiVersion: v1
    kind: LimitRange
    metadata: { name: defaults }
    spec:
      limits:
        - { type: Container, defaultRequest: { cpu: 500m, memory: 256Mi } }
  - apiVersion: v1
    kind: ResourceQuota
    metadata: { name: compute }
    spec:
      hard: { requests.cpu: '2' }
setup:
  - kubectl label namespace default pod-security.kubernetes.io/enforce=baseline
show: { view: flow, flow: requests }
steps:
  - title: First, it is changed
    text: |
      Every write passes the same stages: defaults, mutating admission, validation, validating admission, and only then
      storage.

      This namespace has a LimitRange, a quota of two CPUs, and the `baseline` security level. We create a pod that
      names nothing but an image.
    question:
      ask: How much CPU will the stored pod request?
      choices: [None, 500m, It is refused for naming none]
      answer: 500m
      because: |
        The quota insists on a request, but it looks last. By then LimitRanger has filled one in. Other plugins have
        added a service account, a priority and two tolerations: see `kubectl get pod plain -o yaml`.
      check:
        - { object: pod/plain, path: '.spec.containers[0].resources.requests.cpu', equals: 500m }
    run:
      - kubectl run plain --image=nginx:1.27
    show: { select: pod/plain }

  - title: Then, it is judged
    text: |
      Validating plugins cannot change a pod. They can only refuse it, and one refusal is enough. This pod asks to be
      privileged, which `baseline` forbids. It is never stored, and the scheduler never hears of it.
    run:
      - { command: 'kubectl run root --image=nginx:1.27 --privileged', fails: true, prints: violates PodSecurity }
    goals:
      - { label: the pod was not stored, object: pod/root, exists: false }

  - title: A refusal you do not see
    text: The quota has 1500m left. We create a Deployment of five replicas, which will request 500m each.
    question:
      ask: What happens?
      choices: [kubectl reports an error, Three pods run and two are Pending, Three pods run and two never exist]
      answer: Three pods run and two never exist
      because: |
        The quota is about pods, so the Deployment passes. It is the ReplicaSet controller that is refused, and only its
        events say so: `kubectl get events --field-selector reason=FailedCreate`.
      check:
        - { pods: app=web, ready: 3, count: 3 }
    run:
      - kubectl create deployment web --image=nginx:1.27 --replicas=5
    show: { select: deployment/web }

  - title: Let them in
    text: Get all five replicas running, with the quota still in place.
    goals:
      - { label: web has 5 ready replicas, pods: app=web, ready: 5 }
      - { label: the quota still exists, object: quota/compute, exists: true }
    hints:
      - Five replicas and **plain** need three CPUs. Raise the quota, or make the pods smaller.
      - A refused ReplicaSet waits longer after each try, so the pods may take minutes to appear. Press N to skip ahead.
    solution:
      - >-
        kubectl patch quota compute -p '{"spec":{"hard":{"requests.cpu":"3"}}}'
      - kubectl wait deployment web --for=jsonpath='{.status.readyReplicas}'=5 --timeout=20m
      - kubectl get deployment web
