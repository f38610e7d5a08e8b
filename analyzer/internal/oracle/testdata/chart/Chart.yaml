apiVersion: v2
name: demo
version: 1.2.3+build
appVersion: "4.5"
description: What each row is rendered in.
keywords: [one, two]
annotations: {team: blue}
maintainers:
  - {name: Ann, email: ann@example.com}
