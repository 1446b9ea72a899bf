package main

func bench(string) error { return nil }
