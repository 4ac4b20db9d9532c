// React widgets for the tests. Each puts what is chosen into the page's `model`.
import { createRoot } from "react-dom/client";
import Select from "react-select";
import { FixedSizeList } from "react-window";

window.reactSelect = (id, options) =>
  createRoot(document.getElementById(`${id}-root`)).render(
    <Select inputId={id} options={options} onChange={({ value }) => Object.assign(model, { [id]: value })} />,
  );

window.reactWindow = (id, people) =>
  createRoot(document.getElementById(id)).render(
    <FixedSizeList height={500} itemCount={people.length} itemSize={30}>
      {({ index, style }) => (
        <div style={style}>
          <span className="name">{people[index].name}</span> <a href={`/patients/${people[index].id}`}>Open</a>
        </div>
      )}
    </FixedSizeList>,
  );
