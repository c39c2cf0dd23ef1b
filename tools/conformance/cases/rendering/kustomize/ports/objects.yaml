apiVersion: v1
kind: Service
metadata: {name: dns, finalizers: [a, b]}
spec:
  ports: [{port: 53, protocol: TCP}, {port: 53, protocol: UDP}, {port: 80, protocol: TCP}]
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  ports: [{port: 80}, {port: 443}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, finalizers: [a]}
---
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: old}
spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], schedulingGates: [{name: a}]}}}}}
