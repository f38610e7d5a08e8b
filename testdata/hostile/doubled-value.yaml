{{ $s := .Values.text }}{{ range until 90 }}{{ $s = printf "%s%s" $s $s }}{{ end }}{{ if eq $s "x" }}a: {{ $s | upper }}{{ end }}
b: {{ $s }}
