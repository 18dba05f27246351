// What the type check cannot know: a component holds only HTML and SVG elements, in a shadow root.
interface Element extends HTMLOrSVGElement, ElementCSSInlineStyle {
  getRootNode(): ShadowRoot;
}
