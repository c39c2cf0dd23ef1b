apiVersion: kubarium/v1
kind: Scenario
title: A chart drifts, and is repaired
description: A controller renders a Helm chart every minute. See what it puts back, when, and what it leaves behind.
cluster:
  zones: [a, b, c]
  nodesPerZone: 1
manifests:
  - apiVersion: stacks.crossplane.io/v1alpha1
    kind: StackDefinition
    metadata: { name: website }
    spec:
      behavior:
        crd: { apiVersion: example.com/v1, kind: Website }
        source: { image: 'kubarium/website:1.0', path: resources }
        engine: { type: helm3 }
  - apiVersion: example.com/v1
    kind: Website
    metadata: { name: blog }
    spec:
      replicas: 3
      cache: { enabled: true }
show: { select: deployment/blog-web }
steps:
  - title: One object, and its children
    text: |
      **blog** is a Website, and its `spec` is the values of a Helm chart: `kubectl get website blog -o yaml`.

      A controller renders the chart and applies the result. Here that is a Service and two Deployments.
    goals:
      - { label: blog-web has 3 ready replicas, pods: app=blog-web, ready: 3 }
      - { label: blog-cache is ready, pods: app=blog-cache, ready: 1 }

  - title: A change by hand
    text: Traffic is up, so someone scales the Deployment to six. We look again after ten seconds.
    question:
      ask: How many replicas are there then?
      choices: ['Three, since the change is refused', 'Three, since it was undone at once', Six]
      answer: Six
      because: The controller watches the Website, not its children. It knows nothing of the change until its next pass.
      check:
        - { pods: app=blog-web, ready: 6 }
    run:
      - kubectl scale deployment blog-web --replicas=6
      - sleep 10

  - title: A minute later
    text: |
      The controller makes a pass every minute. The chart still says three, so it patches the Deployment back, and three
      pods go. Nobody is told.
    run:
      - sleep 1m
    goals:
      - { label: blog-web is back at 3, pods: app=blog-web, count: 3 }

  - title: Make it last
    text: Get six replicas that survive the next pass.
    goals:
      - { label: the Website asks for 6, object: website/blog, path: .spec.replicas, equals: 6 }
      - { label: blog-web has 6 ready replicas, pods: app=blog-web, ready: 6 }
    hints:
      - Change what the chart is rendered from.
      - Edit the Website's `spec` in the **Charts** view, and apply it.
    solution:
      - >-
        kubectl patch website blog --type=merge -p '{"spec":{"replicas":6}}'
    wait: 70s

  - title: Turn the cache off
    text: We set `cache.enabled` to false, so the chart no longer renders **blog-cache**.
    question:
      ask: What becomes of it?
      choices: [It is deleted at once, It is deleted at the next pass, It keeps running]
      answer: It keeps running
      because: |
        This controller only creates and patches. Unlike `helm upgrade`, it keeps no record of the last render, so it
        cannot tell what to remove. The cache goes when you delete it, or the Website.
      check:
        - { pods: app=blog-cache, ready: 1 }
    run:
      - >-
        kubectl patch website blog --type=merge -p '{"spec":{"cache":{"enabled":false}}}'
      - sleep 2m
    show: { select: deployment/blog-cache }
