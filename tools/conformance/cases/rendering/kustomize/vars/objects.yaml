apiVersion: v1
kind: Service
metadata: {name: db}
spec: {ports: [{port: 5432}]}
---
apiVersion: v1
kind: Pod
metadata: {name: client, annotations: {port: $(PORT)}}
spec:
  hostname: $(SERVICE)
  containers: [{name: c, args: ["$(SERVICE):$(PORT)", "$$(SERVICE)", "$(UNKNOWN)", "$5 $(", "$$"]}]
---
apiVersion: example.com/v1
kind: Database
metadata: {name: db}
spec: {port: $(PORT), services: [db, other, {name: db}]}
