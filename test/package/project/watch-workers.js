process.on("worker", () => console.error("worker started"));
