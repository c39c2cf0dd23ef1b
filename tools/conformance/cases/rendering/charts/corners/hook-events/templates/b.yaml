apiVersion: v1
kind: Why
metadata: {name: b, annotations: {helm.sh/hook: ""}}
---
apiVersion: v1
kind: Why
metadata: {name: c, annotations: {helm.sh/hook: test-failure}}
---
apiVersion: v1
kind: Why
metadata: {name: d, annotations: {helm.sh/hook: " Test-Success"}}