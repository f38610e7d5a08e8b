apiVersion: v2
name: shop
description: A web shop with four faults that its default values hide
icon: https://shop.example.com/icon.png
version: 1.4.0
appVersion: "2.3.1"
kubeVersion: ">=1.19.0-0"
