apiVersion: v1
kind: X
metadata: {name: "{{ .Template.Name }}"}
v: {{ toJson .Values }}
