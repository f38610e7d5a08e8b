{{ $d := .Values }}{{ range until 90 }}{{ $d = dict "a" $d "b" $d }}{{ end }}a: {{ toYaml (merge (dict) $d) }}
