// Adds up each customer's orders, and writes the totals to the file that the first argument names.
const orders = JSON.parse(files.read("orders.json"));
const lines = Object.entries(Object.groupBy(orders, (order) => order.customer)).map(([customer, bought]) => {
  const cents = bought.reduce((sum, order) => sum + order.cents, 0);
  return `${customer},${(cents / 100).toFixed(2)}\n`;
});
files.write(args[0], lines.join(""));
console.log(`${orders.length} orders from ${lines.length} customers`);
