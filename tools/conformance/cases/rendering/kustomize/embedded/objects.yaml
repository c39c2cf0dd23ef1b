apiVersion: v1
kind: ConfigMap
metadata: {name: app}
data:
  address: db:5432
  compact.json: '{"z": 1, "db": {"host": "a"}}'
  pretty.json: |
    {
      "hosts": ["a", "b"], "none": {}
    }
  plain.yaml: |
    zone: a
    servers:
      - name: main
        host: a
  commented.yaml: |
    # Where a connects.
    other: a
    host: "a" # changed by the overlay
---
apiVersion: v1
kind: Service
metadata: {name: db}
spec: {ports: [{name: sql, port: 1}]}
---
apiVersion: v1
kind: Service
metadata: {name: fixed, labels: {fixed: always}}
spec: {ports: [{port: 1}]}
