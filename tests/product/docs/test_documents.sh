# The commands, outputs and excerpts in the documents are true. DOCUMENTS chooses some; document.sh has the rules.
. tests/support/check.sh
. tests/product/docs/document.sh

for document in ${DOCUMENTS:-$(grep -lE '^```(console|.* (file|from|to)=)' README.md docs/*.md $(find examples -name '*.md'))}; do
    if grep -q '^<!-- needs a C++ compiler -->' "$document" && ! command -v c++ >/dev/null; then
        skip "$document" "apt-get install g++"
    else
        check "$document" check_document "$document"
    fi
done
