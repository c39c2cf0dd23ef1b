apiVersion: kubarium/v1
kind: Scenario
title: A tenant that will not go
description: A deleted project stays for ever. Follow the finalizers down to the one object that holds it.
cluster:
  zones: [a, b, c]
  nodesPerZone: 1
setup:
  - tenant create organization acme
  - tenant create project shop --in acme
  - tenant create cluster prod --in acme/shop
  - sleep 3m
  - tenant pause cluster acme/shop/prod
steps:
  - title: Tenants within tenants
    text: |
      The organization **acme** has a project, **shop**, which has a cluster, **prod**: `tenant list`. The pods on the
      map run that cluster.

      Each of these objects has a finalizer. While it is there, a delete only marks the object. Its controller cleans
      up, and takes the finalizer off last.
    goals:
      - { label: the project shop exists, object: projects, selector: unikorn-cloud.org/name=shop, count: 1 }

  - title: Delete the project
    text: |
      Some time ago, someone paused **prod** to look into a fault, and forgot. Today we delete the project, and skip ten
      minutes.
    question:
      ask: What is left?
      choices: [Nothing, Only the paused cluster, 'The project, its namespace and the cluster']
      answer: The project, its namespace and the cluster
      because: |
        The project waits for its cluster to go. But a paused object's controller does nothing at all, so it never
        removes its finalizer. There is no timeout.
      check:
        - { object: projects, selector: unikorn-cloud.org/name=shop, count: 1 }
        - { object: kubernetesclusters, selector: unikorn-cloud.org/name=prod, count: 1 }
        - { object: namespaces, selector: unikorn-cloud.org/kind=project, count: 1 }
    run:
      - tenant delete project acme/shop
      - sleep 10m
    show: { view: tenants }

  - title: Find who holds it
    text: |
      Look for what is marked as deleted and still has a finalizer:

      ```sh
      kubectl get projects,kubernetesclusters -A -o custom-columns=KIND:.kind,DELETED:.metadata.deletionTimestamp,FINALIZERS:.metadata.finalizers,PAUSED:.spec.pause
      ```

      It is tempting to patch the finalizers away. The objects would vanish, and the machines that they stand for would
      run on, with nothing left to say whose they are.

  - title: Let it finish
    text: Get rid of the project and all that it made, and leave the finalizers to their controllers.
    goals:
      - { label: the project is gone, object: projects, selector: unikorn-cloud.org/name=shop, count: 0 }
      - { label: its namespace is gone, object: namespaces, selector: unikorn-cloud.org/kind=project, count: 0 }
      - { label: no Application is left behind, object: applications, count: 0 }
    hints:
      - The controller is willing. It has been told to keep its hands off.
      - Run `tenant resume cluster acme/shop/prod`.
    solution:
      - tenant resume cluster acme/shop/prod
    wait: 5m
    show: { speed: 5 }
