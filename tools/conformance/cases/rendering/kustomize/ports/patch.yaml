apiVersion: v1
kind: Service
metadata: {name: dns, finalizers: [c, b]}
spec:
  ports: [{port: 53, protocol: UDP, name: udp}, {port: 9153, protocol: TCP}, {port: 80, name: ignored}]
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  ports: [{port: 443, name: tls}, {port: 8080}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, finalizers: [b]}
---
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: old}
spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: b, image: b}], schedulingGates: [{name: b}]}}}}}
