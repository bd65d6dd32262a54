import { render } from "preact";
import "./styles/main.css";

render(<h1>tma1</h1>, document.body);
