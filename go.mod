module github.com/podium-ml/podium

go 1.26.0

require (
	github.com/nlpodyssey/gopickle v0.2.0
	github.com/tidwall/gjson v1.21.0
	github.com/x448/float16 v0.8.4
	golang.org/x/text v0.44.0
	google.golang.org/protobuf v1.36.12
)

require (
	github.com/tidwall/match v1.1.1 // indirect
	github.com/tidwall/pretty v1.3.0 // indirect
)
