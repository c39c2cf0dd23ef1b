/** A chart: web servers that spread over the zones they are allowed, and a cache that can be turned off. */
export const WEBSITE_FILES: Record<string, string> = {
  'resources/Chart.yaml': `apiVersion: v2
name: website
version: 1.0.0
`,
  'resources/values.yaml': `replicas: 2
image: nginx:1.27
cpu: 500m
# The zones that the pods may run in. All of them, if empty.
zones: []
cache:
  enabled: false
`,
  'resources/templates/deployment.yaml': `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-web
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: &labels
      app: {{ .Release.Name }}-web
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: web
          image: {{ .Values.image }}
          resources:
            requests:
              cpu: {{ .Values.cpu }}
              memory: 512Mi
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels: *labels
      {{- with .Values.zones }}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: topology.kubernetes.io/zone
                    operator: In
                    values: {{ toJson . }}
      {{- else }}
      # A merge patch keeps a key that is left out, and removes one that is null.
      affinity: null
      {{- end }}
`,
  'resources/templates/service.yaml': `apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-web
spec:
  selector:
    app: {{ .Release.Name }}-web
  ports:
    - port: 80
`,
  'resources/templates/cache.yaml': `{{- if .Values.cache.enabled }}
# Nothing is pruned: turning the cache off leaves this behind.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-cache
spec:
  replicas: 1
  selector:
    matchLabels:
      app: {{ .Release.Name }}-cache
  template:
    metadata:
      labels:
        app: {{ .Release.Name }}-cache
    spec:
      containers:
        - name: cache
          image: redis:7.4
          resources:
            requests:
              cpu: 250m
              memory: 1Gi
{{- end }}
`,
};
