package main

func endpoints(*report) {}
