/** Builds an ONNX graph in double precision. A value is known by its name. */

import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  AttributeProto_AttributeType,
  ModelProtoSchema,
  type NodeProtoSchema,
  TensorProto_DataType,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from "onnx-buf";
import type { Graph, Operand } from "../../families/graph.ts";
import { range } from "../../numeric/vector.ts";

/** Opset 13 (ONNX 1.8) is old enough for nearly every runtime. */
const OPSET = 13n;
const IR_VERSION = 7n;

/** A matrix with a row for each input row. */
function rowsOf(name: string, width: number, docString: string): MessageInitShape<typeof ValueInfoProtoSchema> {
  const dim = [
    { value: { case: "dimParam" as const, value: "rows" } },
    { value: { case: "dimValue" as const, value: BigInt(width) } },
  ];
  const tensor = { elemType: TensorProto_DataType.DOUBLE, shape: { dim } };
  return { name, docString, type: { value: { case: "tensorType", value: tensor } } };
}

export class OnnxGraph implements Graph {
  private readonly node: MessageInitShape<typeof NodeProtoSchema>[] = [];
  private readonly initializer: MessageInitShape<typeof TensorProtoSchema>[] = [];
  private readonly input: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];
  private readonly output: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];

  addInput(name: string, width: number, description: string): string {
    this.input.push(rowsOf(name, width, description));
    return name;
  }

  addOutput(name: string, value: string, width: number, description: string): void {
    this.node.push({ name, opType: "Identity", input: [value], output: [name] });
    this.output.push(rowsOf(name, width, description));
  }

  private constant(values: readonly number[], shape: readonly number[]): string {
    const name = `constant${this.initializer.length}`;
    const dims = shape.map(BigInt);
    this.initializer.push({ name, dims, dataType: TensorProto_DataType.DOUBLE, doubleData: [...values] });
    return name;
  }

  private add(opType: string, input: string[], attribute: MessageInitShape<typeof NodeProtoSchema>["attribute"] = []) {
    const name = `${opType}${this.node.length}`;
    this.node.push({ name, opType, input, output: [name], attribute });
    return name;
  }

  apply(operator: string, ...operands: readonly Operand[]): string {
    const names = operands.map((operand) => {
      if (typeof operand === "string") return operand;
      return typeof operand === "number" ? this.constant([operand], []) : this.constant(operand, [operand.length]);
    });
    return this.add(operator, names);
  }

  affine(x: string, weights: readonly (readonly number[])[], biases?: readonly number[]): string {
    const transposed = weights[0].flatMap((_, j) => weights.map((row) => row[j]));
    const product = this.apply("MatMul", x, this.constant(transposed, [weights[0].length, weights.length]));
    return biases ? this.apply("Add", product, biases) : product;
  }

  /** The same for rows that each end in their bias. */
  layer(x: string, rows: readonly (readonly number[])[]): string {
    return this.affine(
      x,
      rows.map((own) => own.slice(0, -1)),
      rows.map((own) => own[own.length - 1]),
    );
  }

  clamp(x: string, low: Operand, high: Operand): string {
    return this.apply("Min", this.apply("Max", x, low), high);
  }

  sideBySide(matrices: readonly string[]): string {
    return this.add("Concat", [...matrices], [{ name: "axis", type: AttributeProto_AttributeType.INT, i: 1n }]);
  }

  private integers(values: readonly number[]): string {
    const name = `constant${this.initializer.length}`;
    this.initializer.push({
      name,
      dims: [BigInt(values.length)],
      dataType: TensorProto_DataType.INT64,
      int64Data: values.map(BigInt),
    });
    return name;
  }

  columns(x: string, indices: readonly number[]): string {
    return this.add(
      "Gather",
      [x, this.integers(indices)],
      [{ name: "axis", type: AttributeProto_AttributeType.INT, i: 1n }],
    );
  }

  /** The sum of each row's squares, as one column. */
  squaredLengths(x: string, width: number): string {
    return this.affine(this.apply("Mul", x, x), [range(width).map(() => 1)]);
  }

  /** Gives a matrix a third axis of length 1. */
  withThirdAxis(x: string): string {
    return this.apply("Unsqueeze", x, this.integers([2]));
  }

  /** Each entry of `metadata` is saved as JSON. */
  toBytes(name: string, metadata: Readonly<Record<string, unknown>>): Uint8Array {
    const { node, initializer, input, output } = this;
    const model = create(ModelProtoSchema, {
      irVersion: IR_VERSION,
      opsetImport: [{ domain: "", version: OPSET }],
      producerName: "fewdim",
      graph: { name, node, initializer, input, output },
      metadataProps: Object.entries(metadata).map(([key, value]) => ({ key, value: JSON.stringify(value) })),
    });
    return toBinary(ModelProtoSchema, model);
  }
}
