# Inline PTX that no recording covers. README.md says where the expected text comes from.
export FOLDER=tests/programs/ptx
sh tests/programs/recorded/test_recorded.sh
FLAGS=-O0 sh tests/programs/recorded/test_recorded.sh syntax
