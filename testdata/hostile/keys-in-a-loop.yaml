{{ range until 50000 }}{{ $_ := genPrivateKey "rsa" }}{{ $_ = bcrypt "a" }}{{ end }}a: {{ (genCA "a" 1).Key | quote }}
