apiVersion: v1
kind: ConfigMap
metadata: {name: tcp}
data:
  9000: default/web:80
