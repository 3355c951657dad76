package main

func events(*report) {}
