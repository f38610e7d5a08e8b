{{ define "r" }}{{ if lt (len .) 60 }}{{ include "r" (print . "a") }}{{ include "r" (print . "b") }}{{ end }}x{{ end }}a: {{ include "r" "" }}
