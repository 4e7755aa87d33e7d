import type { Message } from "./locale.ts";

const CHINESE: Readonly<Record<string, string>> = {
  InvalidSymbol: "有无法识别的符号",
  InvalidNumberFormat: "数字格式有误",
  PropertyNameExpected: "缺少键名",
  ValueExpected: "缺少值",
  ColonExpected: "缺少冒号",
  CommaExpected: "缺少逗号",
  CloseBraceExpected: "缺少右花括号",
  CloseBracketExpected: "缺少右方括号",
  EndOfFileExpected: "结尾有多余的内容",
  UnexpectedEndOfComment: "注释没有结束",
  UnexpectedEndOfString: "字符串没有结束",
  UnexpectedEndOfNumber: "数字不完整",
  InvalidUnicode: "Unicode 转义有误",
  InvalidEscapeCharacter: "转义字符有误",
  InvalidCharacter: "有不允许的字符",
};

/** Words for one of jsonc-parser's error names, such as `CommaExpected`. */
export function jsonSyntaxWording(name: string): Message {
  if (name === "InvalidCommentToken") return { en: "JSON has no comments", zh: "JSON 不允许注释" };
  return { en: name.replace(/\B[A-Z]/g, " $&").toLowerCase(), zh: CHINESE[name] ?? name };
}
