t: true
f: false
s: text
empty: ""
one: 1
zero: 0
half: 0.5
big: 12345678
set: 0 # the test makes it an int64, as --set does
none: null
list: [a, b, c]
numbers: [3, 1, 2]
nothing: []
holes: [a, null]
items: [{name: a, port: 1}, {name: b}]
map: {b: 2, a: 1, inner: {x: 1, list: [1]}}
other: {a: 0, c: 3, inner: {x: 9, z: false}}
bare: {}
templated: "{{ .Release.Name }}-{{ .Values.s }}"
lines: "one\n\ntwo\n"
