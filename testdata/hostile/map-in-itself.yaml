{{ $d := dict }}{{ $_ := set $d "a" $d }}{{ $_ = set $d "b" $d }}a: {{ toYaml $d }}
b: {{ merge (dict) $d $d | toJson }}
c: {{ deepCopy $d }}
