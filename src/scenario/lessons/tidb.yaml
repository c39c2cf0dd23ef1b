apiVersion: kubarium/v1
kind: Scenario
title: TiDB scales in and upgrades
description: A webhook holds back each deletion until the database has moved its data and its leaders away.
cluster:
  preset: tidb
setup:
  - sleep 2m
steps:
  - title: A database in three parts
    text: |
      **PD** keeps the map of the data, **TiKV** stores it in three copies, and **TiDB** speaks SQL. Each is a
      StatefulSet, and an operator looks after them: `kubectl get statefulsets`.

      A StatefulSet would delete a store at once, data and all. So the operator has a webhook, which is asked about
      each deletion.
    goals:
      - { label: four stores are ready, pods: app.kubernetes.io/component=tikv, ready: 4 }

  - title: One store fewer
    text: |
      We go from four stores to three. The webhook refuses to let **basic-tikv-3** be deleted, and tells PD to move its
      regions away.

      The StatefulSet controller keeps asking. It is refused while the store is `Offline`, and allowed once PD has
      marked it `Tombstone`. The disk is kept: `kubectl get pvc`.
    run:
      - >-
        kubectl patch tc basic --type=merge -p '{"spec":{"tikv":{"replicas":3}}}'
    goals:
      - { label: basic-tikv-3 is gone, object: pod/basic-tikv-3, exists: false }
      - { label: its claim is kept, object: pvc/tikv-basic-tikv-3, exists: true }
    wait: 3m
    show: { select: statefulset/basic-tikv, speed: 2 }

  - title: Upgrade it
    text: |
      Upgrade the cluster to v5.4.0, and watch the order: PD, then TiKV, then TiDB, each from its highest pod down. The
      webhook has PD's leader hand over before it goes, and has each store give up its region leaders.
    goals:
      - { label: PD runs v5.4.0, object: pod/basic-pd-0, path: '.spec.containers[*].image', contains: v5.4.0 }
      - { label: TiKV runs v5.4.0, object: pod/basic-tikv-0, path: '.spec.containers[*].image', contains: v5.4.0 }
      - { label: TiDB runs v5.4.0, object: pod/basic-tidb-0, path: '.spec.containers[*].image', contains: v5.4.0 }
      - { label: all 8 pods are ready, pods: app.kubernetes.io/instance=basic, ready: 8 }
    hints:
      - Change `spec.version` of the TidbCluster, not the StatefulSets. The operator would only put those back.
    solution:
      - >-
        kubectl patch tc basic --type=merge -p '{"spec":{"version":"v5.4.0"}}'
    wait: 3m
    show: { select: tc/basic }

  - title: One store too few
    text: Every region has three copies, and there are three stores. We ask for two, and skip five minutes.
    question:
      ask: What has become of basic-tikv-2?
      choices: ['It is gone, and regions have two copies', It is still running]
      answer: It is still running
      because: |
        Its regions would have nowhere to go. The operator sees that, and leaves the StatefulSet at three, so the webhook
        is never even asked. An event says why: `kubectl get events --field-selector reason=FailedScaleIn`.
      check:
        - { pods: app.kubernetes.io/component=tikv, ready: 3 }
        - { object: statefulset/basic-tikv, path: .spec.replicas, equals: 3 }
    run:
      - >-
        kubectl patch tc basic --type=merge -p '{"spec":{"tikv":{"replicas":2}}}'
      - sleep 5m
    show: { select: pod/basic-tikv-2, speed: 1 }
