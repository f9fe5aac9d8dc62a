# A bug that is not fixed yet, in the demo's history. No commit has a test for it, so the recipe
# holds the test. `--set vars.count=20 --set vars.price=1800` tries an order without the bug: exit 3.
repo: { fast_import: demo/history.fi }
vars: { count: 10, price: 900 }
steps:
  build: for file in src/*.sh; do sh -n "$file" || exit; done
  test: |
    [ -e src/discount.sh ] || exit 125
    for file in src/*.sh; do . "./$file"; done
    price=$(total ${{ vars.count }} 100)
    echo "the order costs $price"
    [ "$price" = ${{ vars.price }} ]
regression:
  bad: main~1
