package main

func materialized(*report) {}
