a: {{ repeat 500000 "[" }}
