apiVersion: v1
kind: X
metadata: {name: a}
v: {{ toJson .Values }}
c: {{ toJson .Chart }}
f: "{{ range $k,$_ := .Files }}{{ $k }} {{ end }}"
