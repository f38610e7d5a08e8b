{{ $s := "ab" }}{{ range until 90 }}{{ $s = cat $s $s $s $s $s $s $s $s $s $s $s $s $s $s $s $s }}{{ end }}a: {{ $s }}
