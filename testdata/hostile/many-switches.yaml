{{ $n := 0 }}{{ $s := "" }}{{ range until 3000 }}{{ if index $.Values (print "k" .) }}{{ $n = add $n . }}{{ $s = print $s . }}{{ end }}{{ end }}{{ if eq $n 77 }}a: {{ $s }}{{ end }}
