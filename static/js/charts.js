// Draws each ui/chart.html. A point whose customdata is a path of this site leads there.
for (const holder of document.querySelectorAll(".chart")) {
  const { data, layout } = JSON.parse(holder.querySelector("script").textContent);
  Plotly.newPlot(holder, data, layout, { displayModeBar: false, responsive: true }).then(() =>
    holder.on("plotly_click", ({ points }) => {
      const path = points[0].customdata;
      if (typeof path === "string" && /^\/\w/.test(path)) location.assign(path);
    }),
  );
}
