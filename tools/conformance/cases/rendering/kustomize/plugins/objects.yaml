apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {path: /srv/www}}
spec: {template: {spec: {containers: [{name: web, image: "web:1", envFrom: [{configMapRef: {name: settings}}]}]}}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: read, namespace: other}
subjects: [{kind: ServiceAccount, name: a}, {kind: ServiceAccount, name: b, namespace: kept}, {kind: User, name: c}]
