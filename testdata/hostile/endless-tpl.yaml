a: {{ tpl .Values.self . }}
