{{ $s := "\"" }}{{ range until 90 }}{{ $s = quote $s | toJson | b64enc | quote }}{{ end }}a: {{ $s }}
