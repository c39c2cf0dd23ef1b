{{ define "x" }}b{{ end }}apiVersion: v1
kind: Why
metadata: {name: b}
v: {{ tpl .Values.t . }} {{ tpl "{{ .a }}" (dict "a" 1) }} {{ include (print .Template.BasePath "/a.yaml") . | sha256sum }}[{{ include "y" . }}]{{ include "y" . | len }}