{{ $d := dict }}{{ range until 90 }}{{ $d = dict "a" $d "b" $d }}{{ end }}a: {{ toYaml (deepCopy $d) }}
b: {{ $d }}
