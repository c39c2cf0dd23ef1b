---
apiVersion: v1
kind: A
metadata: {name: a}
d: |
  x