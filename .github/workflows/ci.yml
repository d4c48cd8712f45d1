name: ci
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - name: Install make and Python
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends make python3
      - run: .ci/run
