<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.cohort</groupId>
    <artifactId>cohort-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>cohort-examples</artifactId>
  <description>Programs that run from source. The build only checks them.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <!-- The examples are in no package, and run without JSpecify. -->
    <nullness>-XepOpt:NullAway:AnnotatedPackages= -Xep:DefaultPackage:OFF</nullness>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.cohort</groupId>
      <artifactId>cohort-mpi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.cohort</groupId>
      <artifactId>cohort-contractor</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>${project.basedir}</sourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <arg>--add-modules=jdk.incubator.vector</arg>
          </compilerArgs>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
