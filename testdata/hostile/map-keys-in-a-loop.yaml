{{ $d := dict }}{{ range until 90000 }}{{ $_ := set $d (print "k" .) (keys $d) }}{{ end }}a: {{ len $d }}
