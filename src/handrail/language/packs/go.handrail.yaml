policy: go.handrail
files: [main.go]
cases:
  - {command: go test -race ./..., mode: review, expect: allow, preapproved: true}
  - {command: golangci-lint run ./..., expect: allow, preapproved: true}
  - {command: go build ./..., expect: allow, preapproved: true}
  - {command: go list -m all, expect: allow, preapproved: true}
  - {command: go env GOPATH, expect: allow, preapproved: true}
  - {command: gofmt -l ., expect: allow, preapproved: true}
  - {read: ~/go/pkg/mod/example.com/a@v1.0.0/a.go, expect: allow, preapproved: true}

  - {command: go build -o main.go ., expect: allow, preapproved: false}
  - {command: go build -toolexec ./wrap ., expect: allow, preapproved: false}
  - {command: go build -ldflags=-extld=./script ., expect: allow, preapproved: false}
  - {command: go run ., expect: allow, preapproved: false}
  - {command: go env -w GOFLAGS=-x, expect: allow, preapproved: false}
  - {command: gofmt -w ., expect: allow, preapproved: false}
  - {command: golangci-lint run --fix, expect: allow, preapproved: false}
  - {command: go build ./..., mode: plan, expect: deny}
  - {command: "staticcheck ./...", expect: allow, preapproved: true}
