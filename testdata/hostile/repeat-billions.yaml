a: {{ repeat 4000000000 "abc" }}
