{{ $s := "ab" }}{{ range until 90 }}{{ $s = print $s $s }}{{ end }}a: {{ $s }}
